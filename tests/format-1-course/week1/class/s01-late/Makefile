twice: twice.c
