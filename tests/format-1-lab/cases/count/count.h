#define RESULT_FILE "count.txt"
