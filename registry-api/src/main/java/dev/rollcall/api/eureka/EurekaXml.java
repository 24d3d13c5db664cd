package dev.rollcall.api.eureka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.xml.XmlFactory;
import tools.jackson.dataformat.xml.XmlMapper;

/** Eureka's XML is its JSON, with {@code @name} as an attribute and {@code $} as the text. */
final class EurekaXml {
  private static final XmlMapper XML =
      new XmlMapper(
          XmlFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNestingDepth(Bodies.MAX_DEPTH).build())
              .build());
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.-]*");
  private static final Pattern NOT_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

  private EurekaXml() {}

  static JsonNode read(byte[] body) {
    try {
      XMLStreamReader reader =
          XML.tokenStreamFactory()
              .getXMLInputFactory()
              .createXMLStreamReader(new ByteArrayInputStream(body));
      while (!reader.isStartElement()) {
        if (reader.next() == XMLStreamConstants.DTD) {
          throw new XMLStreamException("a DTD is not allowed");
        }
      }
      JsonNode instance = XML.readValue(reader, JsonNode.class);
      if (instance.path("metadata") instanceof ObjectNode metadata) {
        ObjectNode escaped = metadata.deepCopy();
        metadata.removeAll();
        escaped.forEachEntry((key, value) -> metadata.set(key.replace("__", "_"), value));
      }
      return instance;
    } catch (XMLStreamException | IOException | RuntimeException e) {
      // The parser reads lazily, and reports some faults in unchecked exceptions of its own.
      throw new InvalidInputException("body", "is not valid XML: " + e.getMessage());
    }
  }

  static byte[] write(String name, JsonNode value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      XMLStreamWriter out =
          XML.tokenStreamFactory().getXMLOutputFactory().createXMLStreamWriter(bytes, UTF_8.name());
      element(out, name, value);
      out.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return bytes.toByteArray();
  }

  private static void element(XMLStreamWriter out, String name, JsonNode value)
      throws XMLStreamException {
    out.writeStartElement(name.equals("overriddenStatus") ? "overriddenstatus" : name);
    if (name.equals("metadata")) {
      metadata(out, value);
    } else if (value.isObject()) {
      for (var field : value.properties()) {
        if (field.getKey().startsWith("@")) {
          out.writeAttribute(field.getKey().substring(1), field.getValue().asString());
        }
      }
      for (var field : value.properties()) {
        if (field.getKey().equals("$")) {
          text(out, field.getValue());
        } else if (!field.getKey().startsWith("@")) {
          element(out, field.getKey(), field.getValue());
        }
      }
    } else {
      text(out, value);
    }
    out.writeEndElement();
  }

  /**
   * Keys become element names, so one that cannot is left out: it would spoil the list for
   * everyone.
   */
  private static void metadata(XMLStreamWriter out, JsonNode entries) throws XMLStreamException {
    for (var entry : entries.properties()) {
      if (NAME.matcher(entry.getKey()).matches()) {
        // Eureka's XML doubles underscores in names.
        out.writeStartElement(entry.getKey().replace("_", "__"));
        text(out, entry.getValue());
        out.writeEndElement();
      }
    }
  }

  private static void text(XMLStreamWriter out, JsonNode value) throws XMLStreamException {
    out.writeCharacters(NOT_XML.matcher(value.asString()).replaceAll("\uFFFD"));
  }
}
