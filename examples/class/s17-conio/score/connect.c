#include<stdio.h>
#include<conio.h>
int main()
{
char s1[20],s2[80];
int i,t=0;
clrscr();
fgets(s1,20,stdin);
fgets(s2,80,stdin);
for(i=21;i<27;i++)
if(s2[i]==s1[6])
t=5;
cprintf("%sPlayer %c scores %d",s2,s1[6],t);
getch();
return 0;
}
