package dev.rollcall.api.eureka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.server.ServerRequest;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON or XML. A list stays in parts that are already encoded, so that those can be cached and a
 * change copies none of them.
 */
enum Format {
  JSON,
  XML;

  /** As on Eureka, XML unless JSON is asked for: Prometheus and the Python client rely on that. */
  static Format acceptedBy(ServerRequest request) {
    return request.headers().header(HttpHeaders.ACCEPT).stream()
            .anyMatch(type -> type.toLowerCase(Locale.ROOT).contains("json"))
        ? JSON
        : XML;
  }

  Answer answer(List<byte[]> body) {
    return Answer.ok(
        this == JSON ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_XML_VALUE, body);
  }

  byte[] instance(Instance instance, InstanceDocument.Action action) {
    ObjectNode document = InstanceDocument.of(instance, action);
    return this == JSON
        ? Bodies.JSON.writeValueAsBytes(document)
        : EurekaXml.write("instance", document);
  }

  /** Several instances, as one item of an {@link #application}. */
  byte[] instances(List<Instance> instances) {
    List<List<byte[]>> items =
        instances.stream()
            .map(each -> List.of(instance(each, InstanceDocument.Action.ADDED)))
            .toList();
    return Bytes.concat(join("", items, "").toArray(byte[][]::new));
  }

  List<byte[]> application(String service, List<byte[]> instances) {
    String name = InstanceDocument.appName(service);
    List<List<byte[]>> items = instances.stream().map(List::of).toList();
    return this == JSON
        ? join("{\"name\":" + Bodies.JSON.writeValueAsString(name) + ",\"instance\":[", items, "]}")
        : join(
            "<application>"
                + new String(
                    EurekaXml.write("name", JsonNodeFactory.instance.stringNode(name)), UTF_8),
            items,
            "</application>");
  }

  List<byte[]> applications(long version, String hash, List<List<byte[]>> applications) {
    return this == JSON
        ? join(
            "{\"applications\":{\"versions__delta\":\""
                + version
                + "\",\"apps__hashcode\":\""
                + hash
                + "\",\"application\":[",
            applications,
            "]}}")
        : join(
            "<applications><versions__delta>"
                + version
                + "</versions__delta><apps__hashcode>"
                + hash
                + "</apps__hashcode>",
            applications,
            "</applications>");
  }

  /** Makes a whole document of an instance or an application. */
  List<byte[]> root(String name, List<byte[]> content) {
    return this == JSON ? join("{\"" + name + "\":", List.of(content), "}") : content;
  }

  private List<byte[]> join(String head, List<List<byte[]>> items, String tail) {
    byte[] separator = this == JSON ? new byte[] {','} : new byte[0];
    List<byte[]> parts = new ArrayList<>(List.of(head.getBytes(UTF_8)));
    for (List<byte[]> item : items) {
      if (parts.size() > 1) {
        parts.add(separator);
      }
      parts.addAll(item);
    }
    parts.add(tail.getBytes(UTF_8));
    return parts;
  }
}
