package io.sketchbook.spark;

import io.sketchbook.SketchStore;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Writes each named sketch of a store as a snapshot file. The job's committer publishes the files
 * of one attempt of each task. This class is public for Spark's sake, and is not API.
 */
public final class SnapshotOutputFormat extends FileOutputFormat<String, SketchStore> {
  static Path pathOf(Path directory, String name) {
    return new Path(directory, name + ".snapshot");
  }

  @Override
  public RecordWriter<String, SketchStore> getRecordWriter(TaskAttemptContext task)
      throws IOException {
    Path directory = getDefaultWorkFile(task, "").getParent();
    return new RecordWriter<>() {
      @Override
      public void write(String name, SketchStore store) throws IOException {
        Path path = pathOf(directory, name);
        try (OutputStream out = path.getFileSystem(task.getConfiguration()).create(path, false)) {
          store.snapshot(name, out);
        }
      }

      @Override
      public void close(TaskAttemptContext task) {}
    };
  }
}
