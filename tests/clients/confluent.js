// Usage: node confluent.js URL. Prints a JSON record as a second client reads it back.
import {
  JsonDeserializer,
  JsonSerializer,
  SchemaRegistryClient,
  SerdeType,
} from "@confluentinc/schemaregistry";

const newClient = () => new SchemaRegistryClient({ baseURLs: [process.argv[2]] });
const register = (subject, schema, references) =>
  newClient().register(subject, { schemaType: "JSON", schema: JSON.stringify(schema), references });

await register("address", { type: "object", properties: { city: { type: "string" } } });
await register("orders-value", { type: "object", properties: { to: { $ref: "address.json" } } }, [
  { name: "address.json", subject: "address", version: 1 },
]);

const serializer = new JsonSerializer(newClient(), SerdeType.VALUE, {
  useLatestVersion: true,
  validate: true,
});
const deserializer = new JsonDeserializer(newClient(), SerdeType.VALUE, { validate: true });
const message = await serializer.serialize("orders", { to: { city: "Tromsø" } });
console.log(JSON.stringify(await deserializer.deserialize("orders", message)));
