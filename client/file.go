package client

import (
	"compress/gzip"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"strings"
)

// File is content to upload, which can be read again for a retry. A name that ends in .json or .gz
// says that it is JSON or compressed; the server recognises every other format.
type File struct {
	Name    string
	Content io.ReaderAt // such as an *os.File or a *bytes.Reader
	Size    int64
}

func (f File) reader() *io.SectionReader { return io.NewSectionReader(f.Content, 0, f.Size) }
func (f File) isGzip() bool              { return strings.HasSuffix(strings.ToLower(f.Name), ".gz") }
func (f File) plainName() string         { return strings.TrimSuffix(strings.ToLower(f.Name), ".gz") }

func (f File) contentType() string {
	if strings.HasSuffix(f.plainName(), ".json") {
		return "application/json"
	}
	return "application/octet-stream"
}

func writeForm(form *multipart.Writer, fields url.Values, files map[string]File) (err error) {
	for name := range fields {
		if err := form.WriteField(name, fields.Get(name)); err != nil {
			return err
		}
	}
	for role, file := range files {
		var content io.Reader = file.reader()
		if file.isGzip() {
			if content, err = gzip.NewReader(content); err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
		}
		part, err := form.CreateFormFile(role, "file-"+file.plainName())
		if err == nil {
			_, err = io.Copy(part, content)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return form.Close()
}
