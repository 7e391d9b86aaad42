# 500 trees with permutation importance, on a table whose column `part` holds the split.
# Usage: Rscript ranger.R TABLE. Reading the table and predicting are not timed.
samples <- read.csv(commandArgs(TRUE)[1], colClasses = c(label = "factor"))
parts <- split(samples[-1], samples$part)
started <- Sys.time()
model <- ranger::ranger(
  x = parts$train[-1], y = parts$train$label, num.trees = 500, importance = "permutation",
  num.threads = length(parallel::mcaffinity()), seed = 1, verbose = FALSE
)
seconds <- as.numeric(Sys.time() - started, units = "secs")
right <- predict(model, parts$test[-1])$predictions == parts$test$label
cat(sprintf('{"accuracy": %f, "seconds": %f}\n', mean(right), seconds))
