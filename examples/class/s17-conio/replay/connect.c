#include<stdio.h>
#include<conio.h>
int main()
{
FILE *f1;
char m[6][8],ch='W';
int i,j,k;
clrscr();
for(i=0;i<6;i++)
for(j=0;j<8;j++)
m[i][j]='.';
f1=fopen("connect1.txt","r");
while(fscanf(f1,"%d",&k)>0)
{
for(i=5;m[i][k]!='.';i--);
m[i][k]=ch;
ch=ch=='W'?'B':'W';
}
for(i=0;i<6;i++)
{
for(j=0;j<8;j++)
cprintf("%c ",m[i][j]);
cprintf("\r\n");
}
cprintf("Draw result");
getch();
return 0;
}
