package table_test

import "testing"

func TestGrids(t *testing.T) {
	examples := map[string]example{}
	for header, grid := range map[string]string{
		"age1;AGE1,5;age2":                    "1,1.5,2",
		"850 nm;852 nm;854 nm":                "850,852,854",
		"900 cm-1;950 cm-1;1000 cm-1":         "900,950,1000",
		"pm10_1;pm10_2;pm10_5":                "1,2,5",
		"t-5;t0;t+5":                          "-5,0,5",
		"week-1;week-2;week-4":                "1,2,4",
		"X.18;X.0.5;X12":                      "-18,-0.5,12",
		"X0.125;X1.125;X2.125":                "0.125,1.125,2.125",
		"X00.00;X00.30;X01.00":                "0,0.5,1",
		"X9.00;X9.30;X10.00":                  "9,9.5,10",
		"X1.10;X1.20;X1.30":                   "1.1,1.2,1.3",
		"12:00;18:00;00:00":                   "12,18,24",
		"11 AM;12 PM;1:30 PM":                 "11,12,13.5",
		"h22:00;h23:00;h01:00":                "22,23,25",
		"November;dec;Jan":                    "11,12,13",
		"jan01;mar01;dec31":                   "1,60,365",
		"2024-02-28;2024-03-01;2024-03-08":    "0,2,9",
		"X2024.02.28;X2024.03.01;X2024.03.08": "0,2,9",
		"1990 Q1;1990 Q2;1990 Q3":             "0,90,181",
	} {
		examples[header] = example{file: "id;" + header + " / a;7;8;9,5", want: "{kind:curves,grid:[" + grid + "],values:[[7,8,9.5]],ids:[a]}"}
	}
	run(t, examples)
}

func TestWide(t *testing.T) {
	const two = "id,hip1,hip2,hip3,knee1,knee2,knee3 / a,1,2,3,4,5,6"
	const meat = ",id,batch,fat,3nm,2nm,1nm / 0,007,old,22.5,1,2,3 / 1,7,new,8,4,5,6"
	const days = "date,00:00,08:00,16:00 / 2025-03-14,1,2,3 / 2025-03-12,4,5,6"
	run(t, map[string]example{
		"two grids":       {file: two, refused: "give time=hip or time=knee"},
		"one of two":      {file: two, query: "time=Knee", want: "{kind:curves,grid:[1,2,3],values:[[4,5,6]],ids:[a]}", warned: `"hip1", "hip2"`},
		"two points":      {file: "id,0,1 / a,4,5", query: "layout=wide", want: "{kind:curves,grid:[0,1],values:[[4,5]],ids:[a]}"},
		"repeated point":  {file: "id,1,2,2.0 / a,4,5,6", refused: `column "2" and column "2.0" are the same point`},
		"leap day":        {file: "id,feb28,feb29,mar01 / a,4,5,6", want: "{kind:curves,grid:[59,60],values:[[4,6]],ids:[a]}", warned: "leap_day"},
		"labels":          {file: meat, query: "labels=Batch", want: "{kind:curves,grid:[1,2,3],values:[[3,2,1],[6,5,4]],ids:[007,7],labels:[old,new]}", warned: `1 column: "fat"`},
		"a response":      {file: meat, query: "value=fat", want: "{kind:series,values:[[22.5,8]],ids:[fat]}", warned: `1 column: "batch"`},
		"joined ids":      {file: meat, query: "id=batch,id", want: "{kind:curves,grid:[1,2,3],values:[[3,2,1],[6,5,4]],ids:[old/007,new/7]}", warned: "fat"},
		"repeated id":     {file: "id,1,2,3 / a,1,2,3 / a,4,5,6", refused: `row 3 repeats the id "a" of row 2`},
		"groups, not ids": {file: "sex,1,2,3 / f,1,2,3 / f,4,5,6", want: "{kind:curves,grid:[1,2,3],values:[[1,2,3],[4,5,6]]}", warned: `"sex"`},
		"absent day": {file: days, warned: `"2025-03-13"`,
			want: "{kind:curves,grid:[0,8,16],values:[[4,5,6],[null,null,null],[1,2,3]],ids:[2025-03-12,2025-03-13,2025-03-14]}"},
		"dropped day":  {file: days, query: "absent=drop", want: "{kind:curves,grid:[0,8,16],values:[[4,5,6],[1,2,3]],ids:[2025-03-12,2025-03-14]}"},
		"repeated day": {file: days + " / 2025-03-12,7,8,9", refused: `repeats the id "2025-03-12"`},
		"meters and days": {file: "m,date,0:00,8:00,16:00 / b,14/03/2025,1,2,3 / a,12/03/2025,4,5,6 / b,12/03/2025,7,8,9", query: "id=m,date",
			want: "{kind:curves,grid:[0,8,16],values:[[7,8,9],[1,2,3],[4,5,6]],ids:[b/2025-03-12,b/2025-03-14,a/2025-03-12]}"},
		"no header":      {file: "5,6,7 / 1,2,3", query: "header=none&layout=wide", want: "{kind:curves,grid:[1,2,3],values:[[5,6,7],[1,2,3]]}"},
		"a code":         {file: "id,1,2,3 / a,1,-999,3", want: "{kind:curves,grid:[1,2,3],values:[[1,-999,3]],ids:[a]}", warned: "give missing=-999"},
		"mostly missing": {file: "id,1,2,3 / a,1,,", want: "{kind:curves,grid:[1,2,3],values:[[1,null,null]],ids:[a]}", warned: "layout=long"},
	})
}

func TestTransposed(t *testing.T) {
	const curves = "{kind:curves,grid:[1,2.5],values:[[5,3],[6,4]],ids:[a,b]}"
	run(t, map[string]example{
		"sorted":         {file: "age,a,b / 2.5,3,4 / 1,5,6", query: "layout=transposed", want: curves},
		"R's row names":  {file: `"";"a";"b" / "X1";5;6 / "X2.5";3;4,0`, query: "layout=transposed", want: curves},
		"chosen":         {file: "c,b,a,age / 0,4,3,2.5 / 0,6,5,1", query: "layout=transposed&time=age&value=a,b", want: curves, warned: `"c"`},
		"time last":      {file: "a,b,time / 3,4,2.5 / 5,6,1", query: "layout=transposed", want: curves},
		"unit dashes":    {file: "age,a,b / -,-,- / 2.5,3,4 / 1,5,6", query: "layout=transposed", want: curves, warned: "unit_rows"},
		"age last":       {file: "a,b,age / 3,4,2.5 / 5,6,1", query: "layout=transposed", refused: "give time=a, time=b or time=age"},
		"no grid":        {file: "boy1,boy2 / 3,4 / 5,6", query: "layout=transposed", refused: "#/query/time"},
		"only a counter": {file: ",a,b / 0,5,6 / 1,3,4", query: "layout=transposed", refused: "give time=row, time=a or time=b"},
		"stray time":     {file: "age,a / 1,5 / x,3 / 2,4", query: "layout=transposed", refused: `row 3, column "age" holds "x"`},
		"repeated time":  {file: "age,a / 1,5 / 2,3 / 1,4", query: "layout=transposed", refused: "row 2 and row 4 are the same point"},
		"repeated name":  {file: "age,a,a / 1,5,6 / 2,3,4", query: "layout=transposed", refused: `two columns are called "a"`},
	})
}

func TestLong(t *testing.T) {
	run(t, map[string]example{
		"shared times": {file: "y,t,id,arm / 1,5,b,x / 2,0,a,z / 3,0,b,x / ,5,a,z", query: "labels=arm",
			want: "{kind:curves,grid:[0,5],values:[[3,1],[2,null]],ids:[b,a],labels:[x,z]}"},
		"own times": {file: "ID,T,Y / 7,6,1 / 007,2,2 / 7,2,4 / 7,2,3 / 7,9,NA", warned: `"7" at 2`,
			want: "{kind:sparse_curves,curves:[{id:7,t:[2,2,6],y:[4,3,1]},{id:007,t:[2],y:[2]}]}"},
		"no value": {file: "id,t,y / lost,1, / a,1,2", want: "{kind:sparse_curves,curves:[{id:a,t:[1],y:[2]}]}", warned: `no value: "lost"`},
		"dates": {file: "who,when,score / p1,1 Mar 2024,5 / p2,\"Feb 3, 2024\",9 / P1,28-Feb-24,4", query: "layout=long&id=who&case=merge", warned: `"P1"`,
			want: "{kind:sparse_curves,curves:[{id:p1,t:[0,2],y:[4,5]},{id:p2,t:[0],y:[9]}]}"},
		"accents":      {file: "id,t,y / \u00e9,0,1 / e\u0301,1,2", want: "{kind:curves,grid:[0,1],values:[[1,2]],ids:[\u00e9]}", warned: "merged_names"},
		"case kept":    {file: "id,t,y / a,0,1 / A,1,2", query: "case=keep", want: "{kind:sparse_curves,curves:[{id:a,t:[0],y:[1]},{id:A,t:[1],y:[2]}]}"},
		"one curve":    {file: "t,y / 0,1 / 3,2", query: "layout=long", want: "{kind:curves,grid:[0,3],values:[[1,2]]}"},
		"missing is 0": {file: "id,t,y / a,0,1 / a,1,0", query: "missing=0", want: "{kind:curves,grid:[0,1],values:[[1,null]],ids:[a]}"},
		"from wide":    {file: "id,m0,m3,m6 / a,5,,4 / b,,6,", query: "layout=long", want: "{kind:sparse_curves,curves:[{id:a,t:[0,6],y:[5,4]},{id:b,t:[3],y:[6]}]}"},
		"two labels":   {file: "id,t,y,arm / a,0,1,x / a,1,2,z", query: "labels=arm", refused: `row 3 gives "a" the label "z", after "x"`},
		"which id":     {file: "who,t,y / a,0,1", query: "layout=long", refused: "give id=who"},
		"which value":  {file: "id,t,hip,knee / a,0,1,2", refused: "give value=hip or value=knee"},
		"missing time": {file: "id,t,y / a,0,1 / a,NA,2", refused: `row 3, column "t" holds "NA"`},
	})
}

func TestSeries(t *testing.T) {
	const three = "{kind:series,time:[2025-01-11,2025-01-12,2025-01-13],period:7,values:[[1,2,3]],ids:[kwh]}"
	const monthly = "{kind:series,time:[2024-12-01,2025-01-01,2025-02-01],period:12,values:[[1,2,3]],ids:[v]}"
	run(t, map[string]example{
		"any order":      {file: "kwh,day / 3,1/13/25 / 1,1/11/25 / 2,1/12/25", want: three},
		"nameless dates": {file: "kwh, / 1,2025-01-11 / 2,2025-01-12 / 3,2025-01-13", query: "header=1", want: three},
		"compact dates":  {file: "date,kwh / 20250111,1 / 20250112,2 / 20250113,3", want: three},
		"notes":          {file: "date,kwh,note / 2025-01-11,1,ok / 2025-01-12,2, / 2025-01-13,3,", want: three, warned: `"note"`},
		"details above":  {file: "Site,North / Exported,2025-02-01 /  / date,kwh / 2025-01-11,1 / 2025-01-12,2 / 2025-01-13,3", want: three, warned: "title_rows"},
		"groups above":   {file: "Details,,Values / date,note,kwh / 2025-01-11,,1 / 2025-01-12,,2 / 2025-01-13,,3", want: three, warned: "title_rows"},
		"unit dashes":    {file: "date,kwh / ,- / 2025-01-11,1 / 2025-01-12,2 / 2025-01-13,3", want: three, warned: "unit_rows"},
		"repeated row":   {file: "date,kwh / 2025-01-11,1 / 2025-01-12,2 / 2025-01-12,2 / 2025-01-13,3", want: three, warned: "row 4 (2025-01-12)"},
		"dates across":   {file: "name,2025-01-13,2025-01-11,2025-01-12 / kwh,3,1,2", query: "layout=series", want: three},
		"month ends":     {file: "d,v / 2024-12-31,1 / 2025-01-31,2 / 2025-02-28,3", want: monthly},
		"month names":    {file: "d,v / Dec 2024,1 / Jan-25,2 / 2025M02,3", want: monthly},
		"year, month":    {file: "yr,mo,v / 2024,12,1 / 2025,Jan,2 / 2025,2,3", query: "time=yr,mo", want: monthly},
		"quarters": {file: "yr,quarter,v / 2024,Q4,1 / 2025,1,2", query: "time=yr,quarter",
			want: "{kind:series,time:[2024-10-01,2025-01-01],period:4,values:[[1,2]],ids:[v]}"},
		"years by months": {file: "Year,Jan,May,Sep / 2022,4,5,6 / 2021,1,2,3", query: "layout=series",
			want: "{kind:series,time:[2021-01-01,2021-05-01,2021-09-01,2022-01-01,2022-05-01,2022-09-01],values:[[1,2,3,4,5,6]],ids:[value]}"},
		"years across": {file: "country,1990,1991,1992 / fr,1,2,3", query: "layout=series", want: "{kind:series,time:[1990,1991,1992],values:[[1,2,3]],ids:[fr]}"},
		"absent week": {file: "d,v / 2025-01-06,1 / 2025-01-13,2 / 2025-01-27,3", warned: "2025-01-20",
			want: "{kind:series,time:[2025-01-06,2025-01-13,2025-01-20,2025-01-27],period:52,values:[[1,2,null,3]],ids:[v]}"},
		"weekend dropped": {file: "d,v / 2025-01-09,1 / 2025-01-10,2 / 2025-01-11, / 2025-01-13,3", query: "absent=drop", warned: "2 steps",
			want: "{kind:series,time:[2025-01-09,2025-01-10,2025-01-13],values:[[1,2,3]],ids:[v]}"},
		"by id": {file: "unique_id,ds,y / b,1,5 / a,3,7 / b,2,6 / a,2,8", want: "{kind:series,time:[1,2,3],values:[[5,6,null],[null,8,7]],ids:[b,a]}"},
		"rounded times": {file: "t,v / 1949,1 / 1949.08,2 / 1949.17,3 / 1949.33,4", query: "layout=series&period=12", warned: "1949.25",
			want: "{kind:series,time:[1949,1949.08,1949.17,1949.25,1949.33],period:12,values:[[1,2,3,null,4]],ids:[v]}"},
		"a temperature": {file: "Day,T / 2025-01-11,1 / 2025-01-12,2", want: "{kind:series,time:[2025-01-11,2025-01-12],period:7,values:[[1,2]],ids:[T]}"},
		"one column":    {file: "Net sales / 12,5 /  / 1300 / ", want: "{kind:series,values:[[12.5,null,1300]],ids:[Net sales]}", warned: "1 empty row"},
		"R write.table": {file: `"x" / "1" 3.5 / "2" 4`, want: "{kind:series,values:[[3.5,4]],ids:[x]}"},
		"NumPy savetxt": {file: "# t y / 0 5 / 1 6", query: "layout=series", want: "{kind:series,time:[0,1],values:[[5,6]],ids:[y]}"},
		"pandas gaps":   {file: `y / "" / 1.5 / ""`, want: "{kind:series,values:[[null,1.5,null]],ids:[y]}"},
		"no time":       {file: "a,b / 1,2 / 3,4", query: "layout=series", want: "{kind:series,values:[[1,3],[2,4]],ids:[a,b]}"},
		"gap, no time":  {file: "a,b / 1,2 / , / 3,4", query: "layout=series", want: "{kind:series,values:[[1,3],[2,4]],ids:[a,b]}", warned: "1 empty row"},
		"another value": {file: "d,v / 2025-01-11,1 / 2025-01-11,2", refused: "row 3 (2025-01-11) repeats a time with another value: give id"},
		"off the steps": {file: "d,v / 2025-01-01,1 / 2025-01-03,1 / 2025-01-05,1 / 2025-01-06,1", refused: "row 5 has the time 2025-01-06, which is off the steps of 2 days"},
		"mistyped year": {file: "d,v / 2025-01-11,1 / 2025-01-12,1 / 2052-01-13,1", refused: "give absent=keep or absent=drop"},
	})
}
