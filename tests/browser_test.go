package tests

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder for a picture of each page that the browser tests visit")

type browser struct {
	t   *testing.T
	ctx context.Context
}

// openBrowser starts Chromium. An exception or a breach of the page's policy fails the test.
func openBrowser(t *testing.T) browser {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	i := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if i < 0 {
		t.Skip("the dashboard's tests need Chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(names[i]), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), 4*time.Minute)
	ctx, closeProcess := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := browser{t, ctx}
	b.do(chromedp.Navigate("about:blank"))
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if text := fmt.Sprintf("%+v", message); err == nil && !strings.Contains(text, "Failed to load resource") && !strings.Contains(text, "[DOM]") {
				t.Errorf("the console says: %s", text)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); closeProcess(); stop(); <-heard })
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// until waits for a JavaScript expression to be true. Its arguments are written as JSON, and $ finds an element.
func (b browser) until(expression string, args ...any) {
	b.t.Helper()
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	expression = fmt.Sprintf(expression, args...)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("(($) => Boolean("+expression+"))((s) => document.querySelector(s))"))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("%s never held (%v). The page says:\n%.1500s", expression, err, page)
		}
	}
}

func (b browser) sees(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%s)].some((e) => e.checkVisibility() && e.textContent.includes(%s))`, selector, text)
}

// click presses the first link, button or summary whose text starts so.
func (b browser) click(text string) {
	b.t.Helper()
	b.until(`((e) => e && !e.click())([...document.querySelectorAll("a, button, summary")].find((e) => e.checkVisibility() && e.textContent.startsWith(%s)))`, text)
}

func (b browser) set(selector, value string) {
	b.t.Helper()
	b.until(`((e) => e && ((e.value = %s), e.dispatchEvent(new Event("change"))))($(%s))`, value, selector)
}

func (b browser) drop(name, content string) {
	b.t.Helper()
	b.until(`((data) => (data.items.add(new File([%s], %s)), $(".drop")?.dispatchEvent(new DragEvent("drop", {dataTransfer: data}))))(new DataTransfer())`, content, name)
}

func (b browser) seesPlots() {
	b.t.Helper()
	b.until(`$("figure") && [...document.querySelectorAll("figure")].every((e) => e.querySelector("img")?.naturalWidth > 0)`)
}

func (b browser) shoot(name string) {
	b.t.Helper()
	b.until(`document.documentElement.scrollWidth <= innerWidth`)
	if *screenshots != "" {
		picture, _ := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644)
	}
}
