#!/bin/sh
# The tests' Chromium. It asks for hosts of its own, which differ between versions. Here every
# name skips the gate, and so meets the flag that fails all look-ups. Even with a broken address
# rule, then, it can reach only the numbers that a test's own pages give it.
names=$(printf ';*%s' a b c d e f g h i j k l m n o p q r s t u v w x y z)
for flag; do
    shift
    case $flag in --proxy-bypass-list=*) flag=$flag$names ;; esac
    set -- "$@" "$flag"
done
exec "$(readlink "$0-real")" "$@"
