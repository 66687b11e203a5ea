<?xml version="1.0" encoding="utf-8"?>
<!-- The features of the cameras in camera.hpp, whose `Address` lists the same registers. -->
<RegisterDescription ModelName="U3V" VendorName="Mock" StandardNameSpace="None"
    SchemaMajorVersion="1" SchemaMinorVersion="1" SchemaSubMinorVersion="0"
    MajorVersion="1" MinorVersion="0" SubMinorVersion="0"
    ProductGuid="00000000-0000-0000-0000-000000000001" VersionGuid="00000000-0000-0000-0000-000000000002"
    xmlns="http://www.genicam.org/GenApi/Version_1_1">
  <Category Name="Root"><pFeature>Width</pFeature><pFeature>Height</pFeature><pFeature>PixelFormat</pFeature></Category>
  <Port Name="Device"/>

  <!-- Image -->
  <Integer Name="Width"><pValue>WidthReg</pValue><Min>16</Min><pMax>WidthMax</pMax><Inc>16</Inc></Integer>
  <Integer Name="Height"><pValue>HeightReg</pValue><Min>4</Min><pMax>HeightMax</pMax><Inc>2</Inc></Integer>
  <Integer Name="OffsetX"><pValue>OffsetXReg</pValue><Min>0</Min><pMax>WidthMax</pMax><Inc>2</Inc></Integer>
  <Integer Name="OffsetY"><pValue>OffsetYReg</pValue><Min>0</Min><pMax>HeightMax</pMax><Inc>2</Inc></Integer>
  <Integer Name="BinningHorizontal"><pValue>BinningHorizontalReg</pValue><Min>1</Min><Max>4</Max><Inc>1</Inc></Integer>
  <Integer Name="BinningVertical"><pValue>BinningVerticalReg</pValue><Min>1</Min><Max>4</Max><Inc>1</Inc></Integer>
  <Boolean Name="ReverseX"><pValue>ReverseXReg</pValue><OnValue>1</OnValue><OffValue>0</OffValue></Boolean>
  <Boolean Name="ChunkModeActive"><pValue>ChunkModeActiveReg</pValue><OnValue>1</OnValue><OffValue>0</OffValue></Boolean>
  <Enumeration Name="PixelFormat">
    <EnumEntry Name="Mono8"><Value>0x01080001</Value></EnumEntry>
    <EnumEntry Name="BayerGR8"><pIsAvailable>ReverseXReg</pIsAvailable><Value>0x01080008</Value></EnumEntry>
    <EnumEntry Name="BayerRG8"><pIsAvailable>Unreversed</pIsAvailable><Value>0x01080009</Value></EnumEntry>
    <pValue>PixelFormatReg</pValue>
  </Enumeration>
  <IntSwissKnife Name="Unreversed"><pVariable Name="R">ReverseXReg</pVariable><Formula>1 - R</Formula></IntSwissKnife>

  <!-- Acquisition -->
  <Enumeration Name="AcquisitionMode">
    <EnumEntry Name="Continuous"><Value>0</Value></EnumEntry>
    <pValue>AcquisitionModeReg</pValue>
  </Enumeration>
  <Command Name="AcquisitionStart"><pValue>AcquiringReg</pValue><CommandValue>1</CommandValue></Command>
  <Command Name="AcquisitionStop"><pValue>AcquiringReg</pValue><CommandValue>0</CommandValue></Command>
  <Boolean Name="AcquisitionFrameRateEnable"><pValue>AcquisitionFrameRateEnableReg</pValue><OnValue>1</OnValue><OffValue>0</OffValue></Boolean>
  <Float Name="AcquisitionFrameRate"><pValue>AcquisitionFrameRateReg</pValue><Min>1</Min><Max>100</Max></Float>
  <Float Name="ExposureTime"><pValue>ExposureTimeReg</pValue><Min>10</Min><Max>1000000</Max></Float>
  <Float Name="Gain"><pValue>GainReg</pValue><Min>0</Min><Max>24</Max></Float>

  <!-- Trigger -->
  <Enumeration Name="TriggerSelector">
    <EnumEntry Name="FrameStart"><Value>0</Value></EnumEntry>
    <pValue>TriggerSelectorReg</pValue>
  </Enumeration>
  <Enumeration Name="TriggerMode">
    <EnumEntry Name="Off"><Value>0</Value></EnumEntry>
    <EnumEntry Name="On"><Value>1</Value></EnumEntry>
    <pValue>TriggerModeReg</pValue>
  </Enumeration>
  <Enumeration Name="TriggerSource">
    <EnumEntry Name="Software"><Value>0</Value></EnumEntry>
    <EnumEntry Name="Line1"><Value>1</Value></EnumEntry>
    <pValue>TriggerSourceReg</pValue>
  </Enumeration>
  <Command Name="TriggerSoftware"><pValue>TriggerSoftwareReg</pValue><CommandValue>1</CommandValue></Command>

  <!-- Clock -->
  <Command Name="TimestampLatch"><pValue>TimestampLatchReg</pValue><CommandValue>1</CommandValue></Command>

  <!-- Registers; those without "Reg" are features too -->
  <StringReg Name="DeviceVendorName"><Address>0x4</Address><Length>64</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable></StringReg>
  <StringReg Name="DeviceModelName"><Address>0x44</Address><Length>64</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable></StringReg>
  <StringReg Name="DeviceSerialNumber"><Address>0x144</Address><Length>64</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable></StringReg>
  <IntReg Name="TimestampLatchValue"><Address>0x1f0</Address><Length>8</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="TimestampLatchReg"><Address>0x1f8</Address><Length>4</Length><AccessMode>WO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="TimestampIncrement"><Address>0x1fc</Address><Length>8</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="PayloadSize"><Address>0x2008</Address><Length>8</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="WidthReg"><Address>0x4000</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="HeightReg"><Address>0x4004</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="OffsetXReg"><Address>0x4008</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="OffsetYReg"><Address>0x400c</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="PixelFormatReg"><Address>0x4010</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="BinningHorizontalReg"><Address>0x4014</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="BinningVerticalReg"><Address>0x4018</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="ReverseXReg"><Address>0x401c</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="ChunkModeActiveReg"><Address>0x4020</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="AcquiringReg"><Address>0x4100</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="AcquisitionModeReg"><Address>0x4104</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="AcquisitionFrameRateEnableReg"><Address>0x4108</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <FloatReg Name="AcquisitionFrameRateReg"><Address>0x410c</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Endianess>LittleEndian</Endianess></FloatReg>
  <IntReg Name="ExposureTimeReg"><Address>0x4110</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <FloatReg Name="GainReg"><Address>0x4114</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Endianess>LittleEndian</Endianess></FloatReg>
  <IntReg Name="TriggerSelectorReg"><Address>0x4118</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="TriggerModeReg"><Address>0x411c</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="TriggerSourceReg"><Address>0x4120</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="TriggerSoftwareReg"><Address>0x4124</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="WidthMax"><Address>0x4200</Address><Length>4</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <IntReg Name="HeightMax"><Address>0x4204</Address><Length>4</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Sign>Unsigned</Sign><Endianess>LittleEndian</Endianess></IntReg>
  <FloatReg Name="ResultingFrameRate"><Address>0x4208</Address><Length>4</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Cachable>NoCache</Cachable><Endianess>LittleEndian</Endianess></FloatReg>
</RegisterDescription>
