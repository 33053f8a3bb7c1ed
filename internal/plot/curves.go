package plot

var curvePlots = map[string]gallery{"fpca": fpcaPlots}
