const { port1, port2 } = new MessageChannel();
const [inner, bytes] = [new MessageChannel(), new Uint8Array([1, 2])];
inner.port1.postMessage("waited");
port1.postMessage({ bytes }, [bytes.buffer, inner.port2]);
port1.postMessage("after closing");
print(bytes.length); // expect: 0
port2.onmessage = ({ data, ports }) => {
  print(data.bytes.join()); // expect: 1,2
  port2.close();
  ports[0].onmessage = ({ data }) => print(data); // expect: waited
};
