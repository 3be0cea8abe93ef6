VADeaths; head(islands); str(quakes); str(npk); summary(ChickWeight); head(Orange); summary(CO2); str(esoph); head(stackloss); head(LifeCycleSavings); head(morley); BOD; table(state.division)
