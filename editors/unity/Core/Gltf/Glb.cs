using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Cityloom.Core
{
    /// <summary>A binary glTF file: its document, and its accessors as plain numbers.</summary>
    sealed class Glb
    {
        public const string Instancing = "EXT_mesh_gpu_instancing",
            Lights = "KHR_lights_punctual";

        const string Compression = "EXT_meshopt_compression";
        const int DocumentStart = 20,
            ChunkHeader = 8;
        const int Byte = 5120,
            UnsignedByte = 5121,
            Short = 5122,
            UnsignedShort = 5123,
            UnsignedInt = 5125,
            Float = 5126;

        static readonly string[] Known =
        {
            Compression,
            Instancing,
            Lights,
            "KHR_mesh_quantization",
            "KHR_texture_transform",
            "KHR_materials_unlit",
        };

        public readonly Json Document;

        readonly ArraySegment<byte> binary;
        readonly Dictionary<int, ArraySegment<byte>> views = new Dictionary<int, ArraySegment<byte>>();

        public Glb(byte[] data)
        {
            if (!Is(data))
                throw new FormatException("it is not a GLB file");
            Document = DocumentOf(data);
            if (Document["extensionsRequired"].Texts.Except(Known).FirstOrDefault() is string unknown)
                throw new FormatException($"it needs {unknown}, for which the package must be updated");
            binary = new ArraySegment<byte>(data).Slice(
                Math.Min(data.Length, DocumentStart + BitConverter.ToInt32(data, 12) + ChunkHeader)
            );
        }

        public static bool Is(byte[] data) =>
            data.Length >= DocumentStart && Encoding.ASCII.GetString(data, 0, 4) == "glTF";

        public static Json DocumentOf(byte[] data) =>
            Json.Parse(Encoding.UTF8.GetString(data, DocumentStart, BitConverter.ToInt32(data, 12)));

        /// <summary>Every component of every element. Null if there is no index.</summary>
        public float[] Floats(Json index)
        {
            if (index.IsNull)
                return null;
            var accessor = Document["accessors"].At(index);
            int type = accessor["componentType"].Int;
            if (type == Float)
                return Read(accessor, BitConverter.ToSingle);
            if (!accessor["normalized"].Flag)
                return Array.ConvertAll(Integers(index), whole => (float)whole);
            float one = type switch
            {
                Byte => sbyte.MaxValue,
                UnsignedByte => byte.MaxValue,
                Short => short.MaxValue,
                _ => ushort.MaxValue,
            };
            return Array.ConvertAll(Integers(index), whole => Math.Max(whole / one, -1));
        }

        public int[] Integers(Json index)
        {
            var accessor = Document["accessors"].At(index);
            return Read<int>(
                accessor,
                accessor["componentType"].Int switch
                {
                    Byte => (bytes, at) => (sbyte)bytes[at],
                    UnsignedByte => (bytes, at) => bytes[at],
                    Short => (bytes, at) => BitConverter.ToInt16(bytes, at),
                    UnsignedShort => (bytes, at) => BitConverter.ToUInt16(bytes, at),
                    UnsignedInt => BitConverter.ToInt32,
                    _ => throw new FormatException("an accessor has an unknown type"),
                }
            );
        }

        T[] Read<T>(Json accessor, Func<byte[], int, T> component)
        {
            if (accessor["bufferView"].IsNull || !accessor["sparse"].IsNull)
                throw new FormatException("it has a sparse accessor");
            int width = accessor["type"].Text switch
            {
                "VEC2" => 2,
                "VEC3" => 3,
                "VEC4" => 4,
                _ => 1,
            };
            int size = accessor["componentType"].Int switch
            {
                Byte or UnsignedByte => 1,
                Short or UnsignedShort => 2,
                _ => 4,
            };
            int stride = (int)Document["bufferViews"].At(accessor["bufferView"])["byteStride"].Number(width* size),
                count = accessor["count"].Int;
            var bytes = View(accessor["bufferView"].Int)
                .Slice(accessor["byteOffset"].Int, checked((count - 1) * stride + width * size));
            var values = new T[count * width];
            for (int element = 0, i = 0; element < count; element++)
            for (int part = 0; part < width; part++)
                values[i++] = component(bytes.Array, bytes.Offset + element * stride + part * size);
            return values;
        }

        public ArraySegment<byte> View(int index)
        {
            if (views.TryGetValue(index, out var bytes))
                return bytes;
            Json view = Document["bufferViews"][index],
                packed = view["extensions"][Compression],
                stored = packed.IsNull ? view : packed;
            if (stored["buffer"].Int != 0)
                throw new FormatException("its data are in another file");
            bytes = binary.Slice(stored["byteOffset"].Int, stored["byteLength"].Int);
            if (!packed.IsNull)
                bytes = Meshopt.Decode(
                    bytes,
                    packed["count"].Int,
                    packed["byteStride"].Int,
                    packed["mode"].Text,
                    packed["filter"].Text
                );
            return views[index] = bytes;
        }
    }
}
