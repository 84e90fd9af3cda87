# Counts the words of every object under books/. The three parts, in order, are one sorted list.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: wordcount}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs: [{uri: "s3://data/books/"}]
  mapper: {builtin: words}
  reducer: {builtin: sum}
  reducers: 3
  output: {uri: "s3://data/counts/"}
