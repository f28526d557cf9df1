[M2] (sparselife 0.1.0)
#R LifeHistory:T30,20
#C sparselife reading: exact
1 0 0 1 0
2 0 0 0 1
1 0 0 2 0
2 0 0 3 0
3 0 0 2 4
1 0 6 0 0
2 0 0 6 0
3 0 7 0 0
4 5 0 8 0
5 9 0 0 0
