package io.sketchbook.spark;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.SparkSession;

/**
 * Brings a file to every JVM that runs a session's queries. Files of one name must be equal.
 *
 * <p>The file travels in a jar, which an executor unpacks on first use. Spark's public API has no
 * other way: queries are not sent the files of {@code SparkContext.addFile}, those of {@code ADD
 * FILE} do not reach the clone of the session in which a stream runs, and a broadcast is held on
 * the heap.
 */
final class SessionFiles {
  private static final String JAR = ".jar";

  /** Spark refuses other bytes under a name that it knows, so every entry has the same time. */
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private SessionFiles() {}

  /** Sends a file under a name, unless a session has it already. */
  static synchronized void send(List<SparkSession> sessions, Path file, String name)
      throws IOException {
    Path jar = file.resolveSibling(name + JAR);
    pack(file, name, jar);
    for (SparkSession session : sessions) {
      session.addArtifact(jar.toUri());
    }
    // Spark sends no jar to the driver, which answers for local rows.
    Path own = Path.of(SparkFiles.getRootDirectory(), name);
    if (!Files.exists(own)) {
      try (InputStream content = Files.newInputStream(file)) {
        writeAtomically(content, own);
      }
    }
  }

  /**
   * Returns the folder that holds a file, or nothing if it was not sent here. Spark gives each
   * session a folder, which {@code SparkFiles.get} does not know in a task. Any session's will do.
   */
  static Optional<Path> folderOf(String name) throws IOException {
    File root = new File(SparkFiles.getRootDirectory());
    List<Path> folders =
        Stream.concat(Stream.of(root), Stream.of(requireNonNull(root.listFiles())))
            .map(File::toPath)
            .toList();
    Optional<Path> unpacked =
        folders.stream().filter(folder -> Files.exists(folder.resolve(name))).findFirst();
    if (unpacked.isPresent()) {
      return unpacked;
    }
    for (Path folder : folders) {
      if (Files.exists(folder.resolve(name + JAR)) && unpack(folder, name)) {
        return Optional.of(folder);
      }
    }
    return Optional.empty();
  }

  private static void pack(Path file, String name, Path jar) throws IOException {
    try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      ZipEntry entry = new ZipEntry(name);
      entry.setTimeLocal(ENTRY_TIME);
      out.putNextEntry(entry);
      Files.copy(file, out);
    }
  }

  /** Returns false if the jar is not whole, because Spark is still fetching it for its session. */
  private static boolean unpack(Path folder, String name) throws IOException {
    try (ZipFile jar = new ZipFile(folder.resolve(name + JAR).toFile());
        InputStream content = jar.getInputStream(jar.getEntry(name))) {
      writeAtomically(content, folder.resolve(name));
      return true;
    } catch (ZipException e) {
      return false;
    }
  }

  private static void writeAtomically(InputStream content, Path target) throws IOException {
    Path partial = Files.createTempFile(target.getParent(), null, null);
    try {
      Files.copy(content, partial, REPLACE_EXISTING);
      Files.move(partial, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
