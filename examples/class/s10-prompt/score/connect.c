/*************************
 *  CONNECT FOUR SCORER  *
 *************************/
#include <stdio.h>
#include <string.h>

char Text[200];

/* Makes a string of 5 slots: X = the player, - = empty, o = anything else */
int Score_Window(int Col, int Row, int Col_Step, int Row_Step, char Player)
{
   char Window[6] = "ooooo";
   int I, C = Col - Col_Step * 2, R = Row - Row_Step * 2;

   for (I = 0; I <= 4; I++)
   {
      C += Col_Step;
      R += Row_Step;
      if (C < 0 || C > 6 || R < 0 || R > 5) continue;
      if (Text[7 * C + R] == Player) Window[I] = 'X';
      if (Text[7 * C + R] == '.') Window[I] = '-';
   }
   if (Window[0] == 'X') return (0);
   if (strcmp(Window + 1, "XXXX") == 0) return (500);   /* gets found twice */
   if (strcmp(Window + 1, "XX--") == 0) return (3);
   if (strcmp(Window + 1, "XXX-") != 0) return (0);
   return ((int) strcspn(Text + 7 * C, ".") == R - 1 ? 20 : 9);
}

int main(void)
{
   const int Column_Points[7] = {0, 0, 2, 5, 2, 0, 0};
   char Command[200];

   printf("Enter your commands, then end:\n");
   while (scanf(" %199[^\n]", Command) == 1 && strcmp(Command, "end") != 0)
   {
      int Total = 0, Lead[7] = {0}, I, Way;

      scanf(" %199[^\n]", Text);
      printf("%s\n", Text);
      if (strcmp(Command, "play") == 0)
      {
         printf("Sorry, play is not available.\n");
         continue;
      }
      for (I = 0; I < 48; I++)
      {
         if (Text[I] == Command[6])
         {
            Lead[I / 7]++;
            for (Way = 0; Way <= 8; Way++)
               Total += Score_Window(I / 7, I % 7, Way % 3 - 1, Way / 3 - 1, Command[6]);
         }
         else if (Text[I] == 'R' || Text[I] == 'Y')
            Lead[I / 7]--;
      }
      for (I = 0; I <= 6; I++)
         Total += Lead[I] > 0 ? Column_Points[I] : 0;
      printf("Player %c scores %d\n", Command[6], Total);
   }
   return (0);
}
