m0 <- lm(uptake ~ log(conc), CO2); m1 <- update(m0, . ~ . + Type * Treatment); m2 <- update(m1, . ~ . + log(conc):Type)
anova(m0, m1, m2); AIC(m0, m1, m2); m2
nd <- expand.grid(conc = 500, Type = levels(CO2$Type), Treatment = levels(CO2$Treatment))
cbind(nd, predict(m2, nd, interval = "confidence")); predict(m2, nd[1, ], se.fit = TRUE)
coef(lm(uptake ~ Type / conc - 1, CO2)); head(predict(m1, type = "terms"), 2)
