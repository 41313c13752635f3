#!/bin/sh
# Usage: gates.sh RECEIPTS
status=0
tracebind check "$1" --format junit > tracebind.xml || status=$?
case $status in
  0) ;;
  1) echo 'Gate 2, correctness: an action broke a rule.'; exit 1 ;;
  3) echo 'Gate 1, quarantine: the evidence is incomplete.'; exit 3 ;;
  *) exit $status ;;
esac
tracebind drill "$1"
