# Spends three quarters of 200 scripted CPU milliseconds in heavy, and the rest in light. MOVED_MS moves a fifth as many.
spend <- function(milliseconds) {
  end <- as.numeric(Sys.time()) + milliseconds / 1000
  while (as.numeric(Sys.time()) < end) NULL
}
heavy <- function(milliseconds) spend(milliseconds)
light <- function(milliseconds) spend(milliseconds)

moved <- as.numeric(Sys.getenv("MOVED_MS", "0")) / 5
Rprof("Rprof.out", interval = 0.002)
heavy(151 - moved)
light(50 + moved)
Rprof(NULL)
