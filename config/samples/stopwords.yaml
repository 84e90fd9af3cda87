# Counts words, with stop words in part 0, numbers in part 1, and all others hashed over parts 2 and 3.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: stopwords}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs: [{uri: "s3://data/books/"}]
  mapper: {builtin: words, args: {lowercase: "true"}}
  reducer: {builtin: sum}
  reducers: 4
  partitioner:
    strategy: Rules
    rules:
      - {keys: [a, and, in, is, of, the, to], reducers: [0]}
      - {pattern: "^[0-9]+$", reducers: [1]}
  output: {uri: "s3://data/stopwords/"}
