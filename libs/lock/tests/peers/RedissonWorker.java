import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Uses RLock as an application would, with Redisson's defaults. One command a line on stdin. */
public final class RedissonWorker {
  private interface Task<T> {
    T run(int thread) throws Exception;
  }

  private final RedissonClient client;

  private RedissonWorker(RedissonClient client) {
    this.client = client;
  }

  public static void main(String[] arguments) throws Exception {
    Config config = new Config();
    config.useSingleServer().setAddress(arguments[0]);
    RedissonWorker worker = new RedissonWorker(Redisson.create(config));
    int status = 0;
    try (var input = new BufferedReader(new InputStreamReader(System.in))) {
      for (String line; (line = input.readLine()) != null; ) {
        worker.obey(line.split(" "));
        System.out.println("done");
      }
    } catch (Exception error) {
      error.printStackTrace();
      status = 1;
    }
    System.exit(status);
  }

  private void obey(String[] words) throws Exception {
    switch (words[0]) {
      case "cycle" -> cycle(Integer.parseInt(words[1]), Integer.parseInt(words[2]), Long.parseLong(words[3]));
      case "count" -> count(Integer.parseInt(words[1]), Integer.parseInt(words[2]), Path.of(words[3]));
      case "swap" -> swap(client.getLock(words[1]), client.getLock(words[2]));
      default -> throw new IllegalArgumentException("unknown command " + words[0]);
    }
  }

  /** As `cycle` in worker.cpp. */
  private void cycle(int threads, int keys, long millis) throws Exception {
    long end = System.nanoTime() + millis * 1_000_000;
    List<LongStream> waits = inThreads(threads, thread -> {
      RLock lock = client.getLock("lock:cycle:" + thread % keys);
      LongStream.Builder own = LongStream.builder();
      for (long start; (start = System.nanoTime()) < end; ) {
        lock.lock();
        own.add((System.nanoTime() - start) / 1000);
        lock.unlock();
      }
      return own.build();
    });
    for (LongStream own : waits) {
      System.out.println(own.mapToObj(Long::toString).collect(Collectors.joining(" ")));
    }
  }

  /** Adds to the number in a file, which nothing but the lock protects. */
  private void count(int threads, int each, Path file) throws Exception {
    RLock lock = client.getLock("lock:counter");
    inThreads(threads, thread -> {
      for (int i = 0; i < each; i++) {
        lock.lock();
        long value = Long.parseLong(Files.readString(file));
        Thread.sleep(1);
        Files.writeString(file, Long.toString(value + 1));
        lock.unlock();
      }
      return null;
    });
  }

  /** Holds one lock until it gets the other. */
  private void swap(RLock held, RLock wanted) {
    held.lock();
    wanted.lock();
    wanted.unlock();
    held.unlock();
  }

  private static <T> List<T> inThreads(int threads, Task<T> task) throws Exception {
    List<Callable<T>> calls = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int thread = i;
      calls.add(() -> task.run(thread));
    }
    List<T> results = new ArrayList<>();
    try (var pool = Executors.newFixedThreadPool(threads)) {
      for (var future : pool.invokeAll(calls)) {
        results.add(future.get());
      }
    }
    return results;
  }
}
