# Fills in microtome.1.in, with the commands and options that `program --help` gives.

function escape(text) {
  gsub(/-/, "\\-", text)
  return text
}

function print_options(name,    help, line) {
  help = program " " name " --help"
  while ((help | getline line) > 0)
    if (line ~ /^  -/ && line !~ /--help/ && match(line, /[^ ]  +/))
      printf ".TP\n.B %s\n%s.\n", escape(substr(line, 3, RSTART - 2)),
        escape(substr(line, RSTART + RLENGTH))
  close(help)
}

function print_commands(    help, usage, summary, words, count) {
  help = program " --help"
  while ((help | getline usage) > 0)
    if (usage ~ /^  [a-z]/ && (help | getline summary) > 0) {
      split(usage, words, " ")
      sub(/^ +/, "", summary)
      printf ".SS \"%s\"\n%s.\n", substr(usage, 3), escape(summary)
      print_options(words[1])
      count++
    }
  if (!count)
    exit 1
}

$0 == "@COMMANDS@" {
  print_commands()
  next
}

{
  gsub(/@VERSION@/, version)
  gsub(/@docdir@/, docdir)
  print
}
