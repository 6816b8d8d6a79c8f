#include<stdio.h>
void main()
{
    FILE *fp;
    int a[12][14]={0};   //3 extra on every side so i dont go outside the array
    int i,j,n,p=1,win=0,x1=0,y1=0,x2=0,y2=0;
    fp=fopen("connect1.txt","r");
    while(win==0&&fscanf(fp,"%d",&n)!=EOF)
    {
        i=8;
        while(a[i][n+3]!=0) i=i-1;
        a[i][n+3]=p;
        for(i=3;i<=8;i++)
        for(j=3;j<=10;j++)
        {
            if(a[i][j]+a[i][j+1]+a[i][j+2]+a[i][j+3]==4*p)
            {win=p;x1=i;y1=j;x2=i;y2=j+3;}
            if(a[i][j]+a[i+1][j]+a[i+2][j]+a[i+3][j]==4*p)
            {win=p;x1=i;y1=j;x2=i+3;y2=j;}
            if(a[i][j]+a[i+1][j+1]+a[i+2][j+2]+a[i+3][j+3]==4*p)
            {win=p;x1=i;y1=j;x2=i+3;y2=j+3;}
            if(a[i][j]+a[i-1][j+1]+a[i-2][j+2]+a[i-3][j+3]==4*p)
            {win=p;x1=i;y1=j;x2=i-3;y2=j+3;}
        }
        p=-p;
    }
    fclose(fp);
    for(i=3;i<=8;i++)
    {
        for(j=3;j<=10;j++)
        {
            if(a[i][j]==1) printf("W");
            else if(a[i][j]==-1) printf("B");
            else printf(".");
            if(j!=10) printf(" ");
        }
        printf("\n");
    }
    if(win==1) printf("White wins: (%d,%d) to (%d,%d)\n",x1-3,y1-3,x2-3,y2-3);
    else if(win==-1) printf("Black wins: (%d,%d) to (%d,%d)\n",x1-3,y1-3,x2-3,y2-3);
    else printf("Draw result\n");
}
