# Lists, for each word, the documents that hold it and how often.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: inverted-index}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  image: inverted-index:dev
  inputs: [{uri: "s3://data/inverted-index/input/"}]
  mapper: {function: postings, args: {shortest: "2"}}
  reducer: {function: list}
  output: {uri: "s3://data/inverted-index/output/"}
