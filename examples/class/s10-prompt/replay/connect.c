/*************************
 *  CONNECT FOUR REPLAY  *
 *************************/
#include <stdio.h>
#include <string.h>

char Board[6][8];
char Result[100];

/* Copies one line of the board into a string and searches it */
void Search_Line(int Row, int Col, int Row_Step, int Col_Step)
{
   char Line[9] = "", *White, *Black;
   int Length = 0, R = Row, C = Col;

   while (R >= 0 && R <= 5 && C <= 7)
   {
      Line[Length++] = Board[R][C];
      R += Row_Step;
      C += Col_Step;
   }
   White = strstr(Line, "WWWW");
   Black = strstr(Line, "BBBB");
   if (White == Line || Black == Line)
      sprintf(Result, "%s wins: (%d,%d) to (%d,%d)", White ? "White" : "Black",
              Row, Col, Row + Row_Step * 3, Col + Col_Step * 3);
}

int main(void)
{
   FILE *Moves_File;
   int Move, Row, Col, Whites_Turn = 1;

   printf("Reading moves from connect1.txt...\n");
   Moves_File = fopen("connect1.txt", "r");
   memset(Board, '.', 48);

   while (strlen(Result) == 0 && fscanf(Moves_File, "%d", &Move) == 1)
   {
      Row = 6;
      do
         Row--;
      while (Board[Row][Move] != '.');
      Board[Row][Move] = Whites_Turn ? 'W' : 'B';
      Whites_Turn = !Whites_Turn;

      for (Row = 0; Row <= 5; Row++)
         for (Col = 0; Col <= 7; Col++)
         {
            Search_Line(Row, Col, 1, 0);
            Search_Line(Row, Col, 1, 1);
            Search_Line(Row, Col, 0, 1);
            Search_Line(Row, Col, -1, 1);
         }
   }

   for (Row = 0; Row <= 5; Row++)
      for (Col = 0; Col <= 7; Col++)
         printf("%c%s", Board[Row][Col], Col == 7 ? "\n" : " ");
   printf("%s\n", strlen(Result) > 0 ? Result : "Draw result");
   return (0);
}
