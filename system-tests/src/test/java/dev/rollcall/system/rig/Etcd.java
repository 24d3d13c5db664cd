package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One etcd member. */
public final class Etcd implements AutoCloseable {
  private final int port = Project.freePort();
  private final Path data = Project.folder("etcd-data").resolve("data");
  private final Child process;

  public Etcd(String... options) {
    this(Project.program("etcd"), "only", Project.freePort(), List.of(options));
  }

  private Etcd(String program, String name, int peerPort, List<String> options) {
    String peer = "http://127.0.0.1:" + peerPort;
    String url = (options.contains("--cert-file") ? "https" : "http") + "://127.0.0.1:" + port;
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--name",
                name,
                "--data-dir",
                data.toString(),
                "--listen-client-urls",
                url,
                "--advertise-client-urls",
                url,
                "--listen-peer-urls",
                peer,
                "--initial-advertise-peer-urls",
                peer,
                "--initial-cluster",
                name + "=" + peer));
    command.addAll(options);
    process = new Child("etcd", Map.of(), command);
  }

  /** Runs another program than the one on the PATH. */
  public static Etcd from(String program) {
    return new Etcd(program, "only", Project.freePort(), List.of());
  }

  public static List<Etcd> cluster(int size, String... options) {
    List<Integer> peers = Stream.generate(Project::freePort).limit(size).toList();
    String members =
        peers.stream().map(peer -> "m" + peer + "=http://127.0.0.1:" + peer).collect(joining(","));
    return peers.stream()
        .map(
            peer ->
                new Etcd(
                    Project.program("etcd"),
                    "m" + peer,
                    peer,
                    Lists.asList("--initial-cluster", members, options)))
        .toList();
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public Child process() {
    return process;
  }

  public Path data() {
    return data;
  }

  public String ctl(String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(Project.program("etcdctl"), "--endpoints", url()));
    command.addAll(List.of(arguments));
    return Shell.run(Map.of("ETCDCTL_API", "3"), command);
  }

  /** Unlike etcdctl's arguments, this takes a value of any size. */
  public void put(String key, String value) {
    new Http(url())
        .send(
            "POST",
            "/v3/kv/put",
            Http.JSON.writeValueAsString(
                Map.of("key", key.getBytes(UTF_8), "value", value.getBytes(UTF_8))))
        .expect(200);
  }

  /** A record as etcd holds it. */
  public ObjectNode instance(String service, String id) {
    return (ObjectNode)
        Http.JSON.readTree(ctl("get", "--print-value-only", instanceKey(service, id)));
  }

  /** Rewrites a record in place, as another release would. */
  public void edit(String service, String id, UnaryOperator<ObjectNode> change) {
    ctl(
        "put",
        "--ignore-lease",
        instanceKey(service, id),
        change.apply(instance(service, id)).toString());
  }

  /** Each instance's key with the revision that created it: one that left and came back differs. */
  public List<String> births(String service) {
    return keys(service).stream()
        .map(key -> key.path("key") + "@" + key.path("create_revision"))
        .toList();
  }

  public static String instanceKey(String service, String id) {
    return "/rollcall/v1/instances/" + service + "/" + id;
  }

  public long revision() {
    return status().path("header").path("revision").asLong();
  }

  public boolean isLeader() {
    JsonNode status = status();
    return status.path("leader").equals(status.path("header").path("member_id"));
  }

  /**
   * The keys of a service's instances, or with no name of all, each with its lease and revisions.
   */
  public List<JsonNode> keys(String service) {
    return Http.JSON
        .readTree(
            ctl(
                "get",
                "--prefix",
                service.isEmpty() ? "/rollcall/v1/instances/" : instanceKey(service, ""),
                "--keys-only",
                "-w",
                "json"))
        .path("kvs")
        .valueStream()
        .toList();
  }

  /** Kills it and removes its data. */
  public void wipe() {
    process.kill();
    unchecked(() -> FileSystemUtils.deleteRecursively(data));
  }

  @Override
  public void close() {
    wipe();
  }

  private JsonNode status() {
    return Http.JSON.readTree(ctl("endpoint", "status", "-w", "json")).path(0).path("Status");
  }
}
