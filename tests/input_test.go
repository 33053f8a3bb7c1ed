package tests

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestBadInputIsRefusedAndLeavesNothing(t *testing.T) {
	s := start(t, "--max-body", "64KiB")
	curves := func(grid, values string) string {
		return `{"kind":"curves","grid":` + grid + `,"values":` + values + `}`
	}
	good := curves("[0,1]", "[[1,2],[3,5]]")
	for name, c := range map[string]struct {
		body, pointer string
		status        int
	}{
		"truncated":      {good[:len(good)-5], "/values/1", 400},
		"duplicate key":  {`{"kind":"curves","kind":"curves"}`, "/kind", 400},
		"ragged":         {curves("[0,1]", "[[1,2],[3]]"), "/values/1", 422},
		"unordered grid": {curves("[1,0]", "[[1,2]]"), "/grid/1", 422},
		"overflow":       {curves("[0,1]", "[[1,1e999]]"), "/values/0/1", 422},
		"text":           {curves("[0,1]", `[[1,"2"]]`), "/values/0/1", 422},
		"null time":      {curves("[0,null]", "[[1,2]]"), "/grid/1", 422},
	} {
		t.Run(name, func(t *testing.T) {
			for prefix, r := range map[string]reply{
				"#":          s.in(t).post("/v1/datasets", c.body),
				"#/inputs/x": s.in(t).post("/v1/jobs", `{"analysis":"fpca","inputs":{"x":`+c.body),
			} {
				if got := r.is(c.status).text("errors.0.pointer"); !strings.HasPrefix(got, prefix+c.pointer) {
					t.Errorf("points at %s, want %s", got, prefix+c.pointer)
				}
			}
		})
	}
	s.post("/v1/datasets", good+"x").is(400)
	s.post("/v1/datasets?layout=long", good).refuses(422, "#/query/layout")
	s.post("/v1/datasets?decimel=comma", good).refuses(422, "#/query/decimel", `"decimal"`)
	s.post("/v1/datasets", strings.Repeat(" ", 65<<10)).refuses(413, "#", "--max-body")
	s.post("/v1/datasets", gzipped(strings.Repeat(" ", 10<<20)), "Content-Encoding", "gzip").refuses(413, "#", "unpacked")
	s.post("/v1/datasets", good, "Content-Encoding", "gzip").refuses(400, "#/headers/Content-Encoding")
	s.post("/v1/jobs", `{"analysis":"fpca","params":{"a":`+strings.Repeat("[", 1000)).is(413)
	s.post("/v1/jobs", job("fcpa", flat, nil)).refuses(422, "#/analysis", `"fpca"`)
	s.post("/v1/jobs", job("fpca", flat, object{"component": 1})).refuses(422, "#/params/component", `"components"`)
	s.post("/v1/jobs", job("fpca", flat, object{"components": 3})).refuses(422, "#/params/components")
	s.post("/v1/jobs", job("fpca", flat, object{"components": nil})).refuses(422, "#/params/components", "null")
	s.post("/v1/jobs", job("fpca", object{"dataset": "a", "job": "b"}, nil)).refuses(422, "#/inputs/x")
	s.post("/v1/jobs", object{"analysis": "fpca"}).refuses(422, "#/inputs/x", "required")
	s.post("/v1/jobs", job("fpca", flat, nil), "Prefer", "wait=soon").refuses(422, "#/headers/Prefer")
	s.get("/v1/jobs?limit=0").refuses(422, "#/query/limit", "at least 1")
	s.get("/v1/jobs/a.b.%3E").is(404)
	s.get("/v2").is(404)
	if allowed := s.do(http.MethodPut, "/v1/jobs", nil).is(405).header.Values("Allow"); len(allowed) != 2 {
		t.Errorf("Allow: %v", allowed)
	}
	s.get("/v1/datasets").has("datasets", "[]")
	s.get("/v1/jobs").has("jobs", "[]")
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.Bytes()
}

const wideCSV = "id,0,1,3\nash,1,2,4\n=elm,2,,3\noak,0,2,7\n"

// A CSV file that stops at the end of a line looks whole, so only its length can tell.
func TestAnUploadThatIsCutOffOrStallsStoresNothing(t *testing.T) {
	s := start(t, "--client-timeout", "200ms")
	for ending, word := range map[string]string{"hangs up": "cut off", "stalls": "stalled"} {
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(connection, "POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n%s", wideCSV)
		if ending == "hangs up" {
			connection.(*net.TCPConn).CloseWrite()
		}
		if answer, _ := io.ReadAll(connection); !bytes.HasPrefix(answer, []byte("HTTP/1.1 400")) || !bytes.Contains(answer, []byte(word)) {
			t.Errorf("a client that %s got %s", ending, answer)
		}
		connection.Close()
	}
	s.get("/v1/datasets").has("datasets", "[]")
}

func TestAWaitOutlastsTheClientTimeout(t *testing.T) {
	s := start(t, "--client-timeout", "300ms")
	s.post("/v1/jobs", filterJob(10_000), "Prefer", "wait=60").is(http.StatusOK).has("status", "succeeded")
}

func TestFilesGoInAndComeBack(t *testing.T) {
	s := start(t)
	id := s.post("/v1/datasets?name=trees.csv", gzipped(wideCSV), "Content-Type", "text/csv", "Content-Encoding", "gzip").
		is(http.StatusCreated).has("name", "trees.csv").has("read_as.layout", "wide").has("missing", 1).text("id")
	path := "/v1/datasets/" + id + "/data"
	table := s.get(path, "Accept", "text/csv").is(http.StatusOK)
	if bytes.Contains(table.body, []byte("\n=elm")) {
		t.Errorf("a spreadsheet would run this id: %s", table.body)
	}
	again := s.post("/v1/datasets", table.body, "Content-Type", "text/csv").text("id")
	if first, second := s.get(path).has("values.1.1", nil).body, s.get("/v1/datasets/"+again+"/data").body; !bytes.Equal(first, second) {
		t.Errorf("%s came back as %s", first, second)
	}
}

// form sends fields as curl -F does: names and values in turn, and @ before the content of a file.
func (c client) form(fields ...string) reply {
	c.t.Helper()
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		if content, isFile := strings.CutPrefix(fields[i+1], "@"); isFile {
			part, _ := w.CreateFormFile(fields[i], "data.csv")
			io.WriteString(part, content)
		} else {
			w.WriteField(fields[i], fields[i+1])
		}
	}
	w.Close()
	return c.post("/v1/jobs", body.Bytes(), "Content-Type", w.FormDataContentType(), "Prefer", "wait=60")
}

func TestOneRequestGoesFromFileToResult(t *testing.T) {
	s := start(t)
	const byColumn = "age,a,b,c\n0,1,2,0\n1,2,2,2\n3,4,3,7\n"
	fit := s.form("x", "@"+byColumn, "new_x", "@"+wideCSV, "analysis", "fpca", "components", "2", "x.layout", "transposed").
		has("result.ids", "[a b c]").has("result.components", 2).has("inputs.new_x.read_as.layout", "wide").has("warnings.0.code", "gaps_filled")
	s.form("analysis", "fpca", "model", fit.text("id"), "new_x", "@"+wideCSV).has("result.new_scores", fit.text("result.new_scores"))
	s.form("analysis", "describe", "x", fit.text("id")+":fitted").has("status", "succeeded")
	s.form("analysis", "fpca", "x", "@"+wideCSV, "params", `{"gaps": "drop"}`).has("result.ids", "[ash oak]")
	s.form("analysis", "fpca", "x", "@"+wideCSV, "componets", "2").refuses(422, "#/params/componets", `"components"`)
	s.form("analysis", "fpca", "x", "@"+wideCSV, "layout", "round").refuses(422, "#/inputs/x/query/layout")
	s.form("analysis", "fpca", "x", "growth.csv").refuses(422, "#/inputs/x", "x=@")
	s.form("x", "@"+wideCSV).refuses(422, "#/analysis")
}
