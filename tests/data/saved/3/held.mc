[M2] (sparselife 0.2.0)
#R B3/S23
#G 1
#C sparselife world: default torus
$$$$$$$*$
4 0 0 0 1
*$*$
4 0 3 0 0
5 0 2 0 4
$$$$..**$.**$..*$
4 6 0 0 0
5 0 0 7 0
6 0 0 5 8
7 9 0 0 0
