// Registers, finds the service named in argv[3], prints it, and deregisters on SIGTERM.
const { Eureka } = require('eureka-js-client');

const client = new Eureka({
  instance: {
    app: 'js-app',
    hostName: 'localhost',
    ipAddr: '127.0.0.1',
    port: { $: 3000, '@enabled': true },
    vipAddress: 'js-app',
    dataCenterInfo: { '@class': 'com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo', name: 'MyOwn' },
  },
  eureka: { host: '127.0.0.1', port: Number(process.argv[2]), heartbeatInterval: 200 },
});
client.on('heartbeat', () => console.log('renewed'));
client.start((error) => {
  console.log(error || `found ${client.getInstancesByVipAddress(process.argv[3]).map((each) => each.port.$)}`);
});
process.on('SIGTERM', () => client.stop((error) => process.exit(error ? 1 : 0)));
