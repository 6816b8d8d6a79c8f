/* Puts the numbers in rising order. */
void sort(int numbers[], int count);
