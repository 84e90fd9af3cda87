// Prints hadoop.tsv: the partitions that Hadoop's own classes pick.
// Run it as: java -cp "$HADOOP_JARS/*" HadoopPartitions.java > hadoop.tsv
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedPartitioner;

public class HadoopPartitions {
  static final String[] OPTIONS = {
    "", "-k1,1", "-k1,2", "-k2", "-k2,2 -k1,1", "-k3,4", "-k1.2,1.4", "-k2.2,3.1", "-k1.3", "-k2,2nr", "-k1.2,2"
  };
  static final String[] PIECES = {"a", "hadoop", "11", "é", "日本語", "😀", "ß", " ", "Zz", "long-key-overflows-32-bits"};

  public static void main(String[] args) {
    Random random = new Random(1);
    for (String options : OPTIONS) {
      for (String separator : new String[] {"\t", ".", "|"}) {
        Partitioner<Text, Text> partitioner = partitioner(options, separator);
        for (int i = 0; i < 25; i++) {
          StringBuilder key = new StringBuilder();
          for (int n = random.nextInt(9); n > 0; n--) {
            key.append(random.nextInt(3) == 0 ? separator : PIECES[random.nextInt(PIECES.length)]);
          }
          int reducers = 2 + random.nextInt(1000);
          int partition = partitioner.getPartition(new Text(key.toString()), null, reducers);
          System.out.printf("%s\t%s\t%s\t%d\t%d%n", options, hex(separator), hex(key.toString()), reducers, partition);
        }
      }
    }
  }

  static Partitioner<Text, Text> partitioner(String options, String separator) {
    if (options.isEmpty()) {
      return new HashPartitioner<>();
    }
    Configuration conf = new Configuration(false);
    conf.set("mapreduce.partition.keypartitioner.options", options);
    conf.set("mapreduce.map.output.key.field.separator", separator);
    KeyFieldBasedPartitioner<Text, Text> partitioner = new KeyFieldBasedPartitioner<>();
    partitioner.setConf(conf);
    return partitioner;
  }

  static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
  }
}
