#include "counts.h"
