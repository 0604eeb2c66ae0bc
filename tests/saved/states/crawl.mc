[M2] (hashlife) xxh3=ab163a67198dbc72
#R Crawl:T40,6
#G 9
#@ @RULE Crawl
#@ @TABLE
#@ n_states:3
#@ neighborhood:vonNeumann
#@ symmetries:none
#@ 000011
#@ 100002
#@ 100022
#@ @COLORS
#@ 0 48 48 48
#@ 1 255 0 0
#@ 2 1 2 3
#@ @NAMES
#@ 1 the head
1 0 0 2 2
2 0 0 1 1
3 0 0 2 2
1 0 0 2 1
2 0 0 4 0
3 0 0 5 0
4 0 0 3 6
5 0 7 0 0
