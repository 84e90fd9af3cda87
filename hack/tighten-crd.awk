# controller-gen's schemas admit numbers that Go cannot decode, and one such job
# would keep the operator from listing any. This filter narrows them.

# A quantity could be 1e1.5, or 1e999999999.
{ sub(/pattern: .*numkMGTPE.*/, "pattern: ^[0-9]{1,19}([.][0-9]{1,9})?([KMGTPE]i|[numkMGTPE]|[eE][0-9]{1,2})?$") }

# The API server does not hold an int32 to its range. Keys come in alphabetical order.
$0 ~ /^ *format: int32$/ {
  indent = substr($0, 1, index($0, "f") - 1)
  print
  getline
  if ($1 == "maximum:") { print; getline } else print indent "maximum: 2147483647"
  if ($1 != "minimum:") print indent "minimum: -2147483648"
}

{ print }
