# Reads Automake's .trs files and the logs beside them. Prints Check's closing lines, the logs of
# failed programs and the totals; fails if make did, if a test did or if none ran.

$1 == ":test-result:" {
  program = FILENAME
  sub(/\.trs$/, "", program)
  broken = $2 != "PASS" && $2 != "SKIP"
  checks = faults = 0

  print program ": " $2
  while ((getline line < (program ".log")) > 0) {
    closing = line ~ /^[0-9]+%: Checks: [0-9]+, Failures: [0-9]+, Errors: [0-9]+$/
    if (closing) {
      split(line, number, /[^0-9]+/)
      checks += number[2]
      faults += number[3] + number[4]
    }
    if (closing || broken)
      print line
  }
  close(program ".log")

  passed += checks - faults
  failed += faults
  # A script, or a program that died or leaked outside its tests, counts as one test.
  if (broken && !faults)
    failed++
  else if ($2 == "SKIP")
    skipped++
  else if (!checks)
    passed++
}

END {
  if (make_status && !failed) {
    print "The build failed; see above."
    failed++
  }
  printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
  exit failed || !passed
}
