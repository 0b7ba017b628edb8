[M2] (sparselife)
#R Drift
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
1 1 2 0 0
1 0 0 2 0
2 0 0 1 1
2 0 0 1 0
2 2 1 6 7
2 3 4 8 7
2 5 0 5 0
2 6 8 9 3
2 5 8 9 8
2 1 0 10 0
3 0 0 11 0
3 0 0 12 0
3 13 14 16 17
3 15 0 18 0
4 0 0 19 20
4 21 22 0 0
5 0 0 23 0
5 24 0 0 0
6 0 25 0 26
