[M2] (sparselife)
#R B3/S23
