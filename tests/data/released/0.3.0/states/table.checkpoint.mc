[M2] (sparselife)
#R Drift
#G 30
#C sparselife checkpoint of a run from generation 0, rule Drift, population 40, fingerprint 14b1ee0e71a95c23
#T @RULE Drift
#T @TABLE
#T n_states:3
#T neighborhood:vonNeumann
#T symmetries:none
#T 010002
1 0 0 1 0
1 1 1 0 1
1 0 1 0 0
1 0 1 1 2
1 1 0 1 0
1 0 0 0 1
1 1 0 1 1
1 0 0 1 1
1 1 2 2 0
1 0 1 0 2
1 0 0 2 0
1 2 2 0 0
2 0 0 1 1
2 0 0 1 0
2 2 1 6 7
2 3 4 8 7
2 5 0 5 0
2 6 8 9 10
2 5 8 9 8
2 1 0 11 0
2 0 12 0 0
3 0 0 13 0
3 0 0 14 0
3 15 16 18 19
3 17 0 20 0
3 0 21 0 0
4 0 0 22 23
4 24 25 26 0
5 0 0 27 0
5 28 0 0 0
6 0 29 0 30
