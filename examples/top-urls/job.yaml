# The five most requested URLs in gzipped web server logs.
apiVersion: evenfold.dev/v1alpha1
kind: MapReduceJob
metadata: {name: top-urls}
spec:
  storage: {endpoint: "http://minio.minio.svc:9000", secretName: s3}
  inputs: [{uri: "s3://data/top-urls/input/"}]
  # Cut at spaces, the seventh column of the Common Log Format is the URL.
  mapper: {builtin: fields, args: {delimiter: " ", key: "7"}}
  reducer: {builtin: top, args: {limit: "5"}}
  output: {uri: "s3://data/top-urls/output/"}
