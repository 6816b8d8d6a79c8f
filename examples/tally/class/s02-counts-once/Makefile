CFLAGS = -std=gnu17 -Wall

tally: main.o counts.o
	$(CC) -o tally main.o counts.o
