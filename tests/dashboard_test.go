package tests

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestTheDashboardGoesFromAFileToAPlot(t *testing.T) {
	s, b := start(t), openBrowser(t)
	growth, _ := os.ReadFile("../samples/growth.csv")
	b.do(chromedp.Navigate(s.url))
	b.sees("h2", "Drop a file")
	b.shoot("home")
	b.drop("growth.csv", string(growth))
	b.sees("main", "93 curves of 31 points")
	b.click("Not right?")
	b.set("[name=labels]", "sex")
	b.click("Read the file")
	b.sees("main", "labels: sex")
	b.shoot("dataset")

	b.click("fpca")
	b.set("[name=components]", "300")
	b.click("Run")
	b.until(`$("[name=components][aria-invalid] + .error")?.textContent.includes("300") && document.activeElement.name === "components"`)
	b.shoot("form")
	b.set("[name=components]", "3")
	b.do(chromedp.KeyEvent("\r"))
	b.sees("dd", "562.8")
	b.seesPlots()
	b.shoot("result")
	b.click("The same with curl")
	b.sees("pre", `"components":3`)

	b.set("#next", "fitted")
	b.click("outliers")
	b.click("Run")
	b.sees("h1", "outliers")
	b.seesPlots()
	b.do(chromedp.EmulateViewport(380, 800), chromedp.Reload()) // the address alone brings the page back
	b.seesPlots()
	b.shoot("narrow-result")
	for link, text := range map[string]string{"Jobs": "outliers", "Datasets": "growth.csv", "Analyses": "simulate"} {
		b.click(link)
		b.sees("h1", link)
		b.sees("main a", text)
		b.shoot("narrow-" + strings.ToLower(link))
	}
}

func TestTheDashboardAsksForAKeyAndHowToReadAndCancels(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	s, b := start(t, "--keys", twoTeams), openBrowser(t)
	if policy := s.get("/").header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		t.Errorf("the policy is %q", policy)
	}
	b.do(chromedp.Navigate(s.url))
	b.click("Enter a key")
	b.set("#key", redKey)
	b.shoot("key")
	b.click("Use this key")

	b.drop(markup+".csv", "id,0,1,2\n"+markup+",2,4,3\nb,2,4,oops\nc,2,4,3\nd,2,4,3\n")
	b.sees(".error", "oops")
	b.shoot("question")
	b.set("[name=missing]", "oops")
	b.click("Read the file")
	b.sees("h1", markup)
	b.sees("td", markup)
	b.until(`!$("main img")`)

	b.click("fpca")
	b.click("More parameters")
	b.set("[name=gaps]", "refuse")
	b.click("Run")
	b.sees(".failed", "missing values")
	b.shoot("failed")
	b.click("Correct and run again")
	b.until(`$("[name=x][aria-invalid]") && $("[name=gaps]").value === "refuse"`)

	red := s.as(redKey)
	id := red.submit(endless)
	b.do(chromedp.Navigate(s.url + "/?shared#/jobs/" + id))
	b.until(`$("progress")?.value > 0`)
	b.shoot("running")
	b.click("Cancel")
	b.sees(".status", "Canceled")
	red.get("/v1/jobs/"+id).has("status", "canceled")
}

// Each form, filled from its analysis's example, must ask for the same job again.
func TestEveryFormInTheDashboardKeepsItsParameters(t *testing.T) {
	s, b := start(t), openBrowser(t)
	b.do(chromedp.Navigate(s.url))
	for _, entry := range s.get("/v1/analyses").at("analyses").([]any) {
		name, example := entry.(object)["name"].(string), entry.(object)["example"].(object)
		inputs, _ := example["inputs"].(object)
		for role, data := range inputs {
			inputs[role] = object{"dataset": s.upload(data)}
		}
		first := s.run(example)
		b.until(`(location.hash = %s)`, "/analyses/"+name+"?from="+first)
		b.until(`$("h1")?.textContent === %s && $("main form")`, name)
		b.shoot("form-" + name)
		b.click("Run")
		b.sees("h2", "Key figures")
		s.get("/v1/jobs").has("jobs.1.id", first).has("jobs.0.params", s.await(first).text("params"))
	}
}
