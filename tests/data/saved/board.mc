[M2] (sparselife 0.1.0)
#R B36/S23:K12*,9
#G 7
#N Sample
#O sparselife
#C One of each format, as version 0.1.0 saved it.
$$$$$...*$
4 0 0 0 1
$$$$$....*$....*$...**$
4 0 0 3 0
5 2 4 0 0
