package dev.rollcall.api.eureka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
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
 * JSON or XML. Lists are put together from parts that are already encoded, so that those can be
 * cached.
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

  MediaType mediaType() {
    return this == JSON ? MediaType.APPLICATION_JSON : MediaType.APPLICATION_XML;
  }

  byte[] instance(Instance instance, InstanceDocument.Action action) {
    ObjectNode document = InstanceDocument.of(instance, action);
    return this == JSON
        ? Bodies.JSON.writeValueAsBytes(document)
        : EurekaXml.write("instance", document);
  }

  byte[] application(String service, List<byte[]> instances) {
    String name = InstanceDocument.appName(service);
    return this == JSON
        ? join(
            "{\"name\":" + Bodies.JSON.writeValueAsString(name) + ",\"instance\":[",
            instances,
            "]}")
        : join(
            "<application>"
                + new String(
                    EurekaXml.write("name", JsonNodeFactory.instance.stringNode(name)), UTF_8),
            instances,
            "</application>");
  }

  byte[] applications(long version, String hash, List<byte[]> applications) {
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
  List<byte[]> root(String name, byte[] content) {
    return this == JSON
        ? List.of(("{\"" + name + "\":").getBytes(UTF_8), content, new byte[] {'}'})
        : List.of(content);
  }

  private byte[] join(String head, List<byte[]> items, String tail) {
    byte[] separator = this == JSON ? new byte[] {','} : new byte[0];
    List<byte[]> parts = new ArrayList<>(List.of(head.getBytes(UTF_8)));
    for (byte[] item : items) {
      if (parts.size() > 1) {
        parts.add(separator);
      }
      parts.add(item);
    }
    parts.add(tail.getBytes(UTF_8));
    return Bytes.concat(parts.toArray(byte[][]::new));
  }
}
