# Counts words with no combiner, so that a frequent word is a hot key. Salted
# hashes the words, and has several tasks reduce each word that overloads a reducer.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: salted}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs: [{uri: "s3://data/books/"}]
  mapper: {builtin: words, args: {separators: ","}}
  combiner: {builtin: none}
  reducer: {builtin: sum}
  reducers: 3
  partitioner: {strategy: Salted}
  output: {uri: "s3://data/salted/"}
