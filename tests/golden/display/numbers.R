# Numbers of awkward sizes, alone and together.
1e5; 100001; 1e-4; 0.00012; 123456789012; 1e15; 1e-300; c(1e100, 1); -1e5; 0.1 + 0.2; 1 - 1e-10
c(1.5, NA, NaN, Inf, -Inf); c(0.00001, 1000); c(123456.789, 0.001); c(1e10, 1); c(1e-8, 1); 99999.95
5e-324; 1.797693e308; 1234567.891; 100000L; c(-1, 1) / 3; c(0, -0); 1e5 + 0.1; 2^31; 2^53; 1e22
print(99999.9, digits = 3); print(pi, digits = 22); print(0.1, digits = 17); print(1e20, digits = 22)
print(c(1.123456789, 123.1), digits = 3); print(2.5, digits = 1); print(0.15, digits = 1)
print(exp(1)^(1:30)); 1 / (1:40); (1:30) * 1e5; seq(0, 1, 0.05); 10^(-3:6)
set.seed(1)
for (digits in c(1, 3, 7, 10, 15)) for (power in c(-9, -4, -1, 2, 5, 9, 14)) {
  x <- rnorm(3) * 10^power
  print(x, digits = digits)
  print(signif(x, 2), digits = digits)
}
options(scipen = 999); 1e5; 1e-10; c(1e20, 1); 1e-20; cat(1e10, 1e-7, "\n")
options(scipen = -3); 1; 100; 5L; options(scipen = 0)
options(digits = 3); pi * 1000; c(1234.5, 0.01234); cat(pi, 12345.678, "\n"); options(digits = 7)
options(OutDec = ","); c(1.5, 2); format(1.25); cat(0.5, "\n"); options(OutDec = ".")
options(width = 30); 1:25; c(first = 1.5, second = 2, third = NA, fourth = 4, fifth = 5)
options(width = 80)
print(c(1, NA), na.print = "-"); print(1:3, print.gap = 3); print(c(a = 1, b = 2), print.gap = 3)
print(1:30, width = 20); print(1:30, max = 5); print(1:6, max = 5)
c(TRUE, NA); c(a = TRUE, b = NA); integer(); character(); c(a = 1)[0]; NULL
c("a", NA, "b\n\t\"q\"\\"); print(c("a", NA, "b\"c\\"), quote = FALSE); print(c("a", "bbb"), right = TRUE)
c("é", "日本語", "x"); c(é = "a", 日本 = "b"); setNames(1:2, c(NA, "")); ""; "\001"; noquote(c(a = "x", b = NA))
