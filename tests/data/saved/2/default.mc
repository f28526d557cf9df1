[M2] (sparselife 0.1.0)
#R B3/S23
#G 4
#C sparselife world: default
$$$$$$...*$....*$
4 0 0 0 1
..***$
4 0 3 0 0
5 0 2 0 4
6 0 0 5 0
7 6 0 0 0
