[M2] (hashlife) xxh3=64d617d61744cd19
#R Ant
#G 100
#@ @RULE Ant
#@ @TABLE
#@ n_states:10
#@ neighborhood:vonNeumann
#@ symmetries:none
#@ var a={0,1,2,3,4,5,6,7,8,9}
#@ var b={a}
#@ var c={a}
#@ var d={a}
#@ var on_empty={2,3,4,5}
#@ var on_filled={6,7,8,9}
#@ var goes_north={5,7}
#@ var goes_east={2,8}
#@ var goes_south={3,9}
#@ var goes_west={4,6}
#@ on_empty,a,b,c,d,1
#@ on_filled,a,b,c,d,0
#@ 0,a,b,goes_north,d,2
#@ 0,a,b,c,goes_east,3
#@ 0,goes_south,b,c,d,4
#@ 0,a,goes_west,c,d,5
#@ 1,a,b,goes_north,d,6
#@ 1,a,b,c,goes_east,7
#@ 1,goes_south,b,c,d,8
#@ 1,a,goes_west,c,d,9
#@ @COLORS
#@ 0 48 48 48
#@ 1 200 215 235
#@ 2 255 60 50
#@ 3 255 60 50
#@ 4 255 60 50
#@ 5 255 60 50
#@ 6 255 60 50
#@ 7 255 60 50
#@ 8 255 60 50
#@ 9 255 60 50
#@ @ICONS
#@ XPM
#@ "15 135 3 1"
#@ ". c #000000"
#@ "W c #C8D7EB"
#@ "R c #FF3C32"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "....R.....R...."
#@ ".....R...R....."
#@ "......RRR......"
#@ "..R...RRR...R.."
#@ "...R..RRR..R..."
#@ "....R..R..R...."
#@ ".....RRRRR....."
#@ ".RRRRRRRRRRRRR."
#@ ".....RRRRR....."
#@ "...RR..R..RR..."
#@ "..R...RRR...R.."
#@ ".R...RRRRR...R."
#@ ".....RRRRR....."
#@ ".....RRRRR....."
#@ "......RRR......"
#@ "..............."
#@ "...R...R......."
#@ "....R..R...R..."
#@ ".....R.R..R...."
#@ ".....R.R.R....R"
#@ ".RRR..RRR....R."
#@ "RRRRR.RRR.RRR.."
#@ "RRRRRRRRRRRRR.."
#@ "RRRRR.RRR.RRR.."
#@ ".RRR..RRR....R."
#@ ".....R.R.R....R"
#@ ".....R.R..R...."
#@ "....R..R...R..."
#@ "...R...R......."
#@ "..............."
#@ "......RRR......"
#@ ".....RRRRR....."
#@ ".....RRRRR....."
#@ ".R...RRRRR...R."
#@ "..R...RRR...R.."
#@ "...RR..R..RR..."
#@ ".....RRRRR....."
#@ ".RRRRRRRRRRRRR."
#@ ".....RRRRR....."
#@ "....R..R..R...."
#@ "...R..RRR..R..."
#@ "..R...RRR...R.."
#@ "......RRR......"
#@ ".....R...R....."
#@ "....R.....R...."
#@ "..............."
#@ ".......R...R..."
#@ "...R...R..R...."
#@ "....R..R.R....."
#@ "R....R.R.R....."
#@ ".R....RRR..RRR."
#@ "..RRR.RRR.RRRRR"
#@ "..RRRRRRRRRRRRR"
#@ "..RRR.RRR.RRRRR"
#@ ".R....RRR..RRR."
#@ "R....R.R.R....."
#@ "....R..R.R....."
#@ "...R...R..R...."
#@ ".......R...R..."
#@ "..............."
#@ "WWWWRWWWWWRWWWW"
#@ "WWWWWRWWWRWWWWW"
#@ "WWWWWWRRRWWWWWW"
#@ "WWRWWWRRRWWWRWW"
#@ "WWWRWWRRRWWRWWW"
#@ "WWWWRWWRWWRWWWW"
#@ "WWWWWRRRRRWWWWW"
#@ "WRRRRRRRRRRRRRW"
#@ "WWWWWRRRRRWWWWW"
#@ "WWWRRWWRWWRRWWW"
#@ "WWRWWWRRRWWWRWW"
#@ "WRWWWRRRRRWWWRW"
#@ "WWWWWRRRRRWWWWW"
#@ "WWWWWRRRRRWWWWW"
#@ "WWWWWWRRRWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWRWWWRWWWWWWW"
#@ "WWWWRWWRWWWRWWW"
#@ "WWWWWRWRWWRWWWW"
#@ "WWWWWRWRWRWWWWR"
#@ "WRRRWWRRRWWWWRW"
#@ "RRRRRWRRRWRRRWW"
#@ "RRRRRRRRRRRRRWW"
#@ "RRRRRWRRRWRRRWW"
#@ "WRRRWWRRRWWWWRW"
#@ "WWWWWRWRWRWWWWR"
#@ "WWWWWRWRWWRWWWW"
#@ "WWWWRWWRWWWRWWW"
#@ "WWWRWWWRWWWWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWRRRWWWWWW"
#@ "WWWWWRRRRRWWWWW"
#@ "WWWWWRRRRRWWWWW"
#@ "WRWWWRRRRRWWWRW"
#@ "WWRWWWRRRWWWRWW"
#@ "WWWRRWWRWWRRWWW"
#@ "WWWWWRRRRRWWWWW"
#@ "WRRRRRRRRRRRRRW"
#@ "WWWWWRRRRRWWWWW"
#@ "WWWWRWWRWWRWWWW"
#@ "WWWRWWRRRWWRWWW"
#@ "WWRWWWRRRWWWRWW"
#@ "WWWWWWRRRWWWWWW"
#@ "WWWWWRWWWRWWWWW"
#@ "WWWWRWWWWWRWWWW"
#@ "WWWWWWWWWWWWWWW"
#@ "WWWWWWWRWWWRWWW"
#@ "WWWRWWWRWWRWWWW"
#@ "WWWWRWWRWRWWWWW"
#@ "RWWWWRWRWRWWWWW"
#@ "WRWWWWRRRWWRRRW"
#@ "WWRRRWRRRWRRRRR"
#@ "WWRRRRRRRRRRRRR"
#@ "WWRRRWRRRWRRRRR"
#@ "WRWWWWRRRWWRRRW"
#@ "RWWWWRWRWRWWWWW"
#@ "WWWWRWWRWRWWWWW"
#@ "WWWRWWWRWWRWWWW"
#@ "WWWWWWWRWWWRWWW"
#@ "WWWWWWWWWWWWWWW"
1 0 1 0 0
1 0 1 1 1
2 0 1 0 2
3 0 0 0 3
1 0 0 1 1
2 0 0 5 0
1 0 0 6 0
1 1 0 0 1
1 0 0 1 0
1 0 1 1 0
2 7 8 9 10
3 6 0 11 0
1 0 1 0 1
2 13 0 0 8
3 0 14 0 0
1 1 0 1 0
2 16 0 10 0
3 17 0 0 0
4 4 12 15 18
