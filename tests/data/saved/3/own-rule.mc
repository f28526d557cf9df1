[M2] (sparselife 0.2.0)
#R Coral:T30,20
1 0 0 1 0
2 0 0 0 1
3 0 0 2 0
4 3 0 0 0
5 4 0 0 0
#@ @RULE Coral
#@ @TABLE
#@ n_states:2
#@ neighborhood:Moore
#@ symmetries:permute
#@ 1000000000
